"""The public functions that save and load a model."""

from __future__ import annotations

from ..classifier import Classifier
from ..errors import PynbError
from ..hints import Json, Optional, Path, Union
from .document import encoded_metadata, from_document, to_document
from .json_text import from_json, to_text


def save(model: Classifier, path: Path) -> None:
    """Write a fitted model to a file, as JSON. If that fails or is killed, the old file is kept.

    model (a pynb model): it must be fitted.
    path (str or path): the file. An old one keeps its owner and permissions, and one that is
        read-only is refused with a `PermissionError`.

    >>> from tempfile import TemporaryDirectory
    >>> from pynb import GaussianNB
    >>> with TemporaryDirectory() as folder:
    ...     save(GaussianNB().fit([[0], [4]], ["a", "b"]), f"{folder}/model.json")
    ...     load(f"{folder}/model.json").classes_
    ['a', 'b']
    """
    from .files import replacing

    text = dumps(model)
    with replacing(path) as file:
        file.write(text)


def load(path: Path) -> Classifier:
    """Read a model from a file. Every field is checked, and no code is run.

    path (str or path): a file that `save`, `pynb train` or a learner has written.
    """
    with open(path, "rb") as file:
        return loads(file.read())


def dumps(model: Classifier, metadata: Optional[dict[str, Json]] = None) -> str:
    """Return a fitted model as JSON text.

    model (a pynb model): it must be fitted.
    metadata (dict, default None): JSON data to write beside the model's own `metadata_`.

    >>> from pynb import GaussianNB
    >>> model = GaussianNB().fit([[0], [1], [3], [4]], ["a", "a", "b", "b"])
    >>> loads(dumps(model)).theta_
    [[0.5], [3.5]]
    """
    document = to_document(model)
    if metadata is not None:
        document["metadata"].update(encoded_metadata(metadata))
    return to_text(document)


def loads(text: Union[str, bytes]) -> Classifier:
    """Return the model that `dumps` wrote. It predicts exactly the same, and goes on learning.

    text (str or bytes): the JSON.
    """
    try:
        document = from_json(text)
    except (TypeError, ValueError, RecursionError) as error:
        problem = f"the JSON is broken, cut short or too deep ({error})"
        raise PynbError(f"not a pynb model: {problem}") from None
    return from_document(document)
