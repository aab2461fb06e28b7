"""A Bloom filter: it remembers features in 12 bits each, and mistakes about 1 in 250 others for them."""

from __future__ import annotations

from binascii import a2b_base64, b2a_base64, crc32

from ..saved import require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Key


def sieve_bits(column: Key, feature: Key, size: int) -> list[int]:
    data = f"{column} {feature}".encode("utf-8", "replace")
    first, step = crc32(data), crc32(bytes(reversed(data)))
    return [(first + step * turn + turn**3) % 4294967291 % (8 * size) for turn in range(6)]


def sieve_of(features: list[tuple[Key, Key]]) -> bytes:
    sieve = bytearray(16 + 3 * len(features) // 2)
    for column, feature in features:
        for bit in sieve_bits(column, feature, len(sieve)):
            sieve[bit // 8] |= 1 << bit % 8
    return bytes(sieve)


def in_sieve(sieve: bytes, column: Key, feature: Key) -> bool:
    return all([sieve[bit // 8] >> bit % 8 & 1 for bit in sieve_bits(column, feature, len(sieve))])


def sieve_text(sieve: bytes) -> str:
    return b2a_base64(sieve).decode().strip()


def read_sieve(text: Any) -> bytes:
    try:
        sieve = a2b_base64(text)
    except (TypeError, ValueError):
        sieve = b""
    require(sieve and sieve_text(sieve) == text, "expected Base64", text)
    return sieve
