"""A case as the line that a program reads, and the line that it prints as an answer."""

from __future__ import annotations

import json
import re
from math import inf

from .cases.case import Case
from .fitted_values import FITTED_KEYS
from .judge import RESULT_KEYS, Answer
from .ports import to_plain_data

# What C, Go, Rust and R print for NaN and infinity. It is an answer, not a broken protocol.
ODD_NUMBERS = re.compile(
    r"""
      (?P<string> " (?: [^"\\] | \\. )* "? )     # matched only to be left as it is
    | [-+]? \b nan? \b (?: \( \w* \) )?          # nan, -nan(ind), NA
    | \+? \b (?P<infinity> inf ) \b              # inf, +Inf
    """,
    re.IGNORECASE | re.VERBOSE,
)
LOG_ZERO = ("-infinity", "-inf")  # Strict JSON can hold it only as a string.
FITTED_DEPTH = 4  # parameters[class][column]["probabilities"][category]


def request_line(case: Case) -> bytes:
    return json.dumps(case.request, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def parse(line: bytes) -> Answer:
    """The parts of a reply that the protocol knows. There are none if it is not a JSON object."""
    text = line.decode("utf-8-sig", errors="replace")
    try:
        reply = json.loads(ODD_NUMBERS.sub(as_python_reads_it, text))
    except (ValueError, RecursionError):
        return {}
    if not isinstance(reply, dict):
        return {}
    if reply.get("unsupported"):
        return {"unsupported": True}
    # Typed languages write null, or an empty string, for a field that is not set.
    answer = {key: to_plain_data(reply[key]) for key in RESULT_KEYS if reply.get(key) is not None}
    if "joint_log" in answer:
        answer["joint_log"] = with_log_zero(answer["joint_log"])
    error = reply.get("error")
    if error or (error == "" and not answer):
        answer["error"] = to_plain_data(error)
    for key in FITTED_KEYS:
        if answer and key in reply:
            answer[key] = to_plain_data(reply[key], FITTED_DEPTH)
    return answer


def as_python_reads_it(match: re.Match[str]) -> str:
    if match["string"]:
        return match["string"]
    return "Infinity" if match["infinity"] else "NaN"


def with_log_zero(value: object) -> object:
    if isinstance(value, list):
        return [with_log_zero(item) for item in value]
    return -inf if isinstance(value, str) and value.lower() in LOG_ZERO else value
