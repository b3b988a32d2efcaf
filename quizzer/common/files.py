"""Reading the text files that users save."""

from pathlib import Path

from quizzer.common.errors import UserError
from quizzer.common.language import say

# The encodings that our users' programs write, each with the doubt that the detector must overcome.
# Unrestricted, it reads short GB18030 as Korean; unweighted, it reads the UTF-8 of "w·x" as cp1252.
_DOUBT = {"utf_8": -1.0, "utf_16": 0, "gb18030": 0, "cp1252": 0.03, "utf_16_le": 0.3, "utf_16_be": 0.3}


def decode(data: bytes, name: str) -> str:
    """The text of a file's bytes, without a byte-order mark and with plain line ends."""
    from charset_normalizer import from_bytes

    # Maths is full of symbols, which the default threshold takes for a wrong decoding.
    matches = from_bytes(data, cp_isolation=list(_DOUBT), threshold=1.0, preemptive_behaviour=False)
    match = min(matches, key=lambda match: match.chaos + _DOUBT[match.encoding], default=None)
    if match is None:
        raise UserError(
            say(f"{name} is not text. Save it as UTF-8.", f"{name} 不是文本文件，请另存为 UTF-8 编码。")
        )
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's bytes, refused if there are more than `limit`."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UserError(
            say(f"Cannot read {path}: {error.strerror}.", f"无法读取 {path}：{error.strerror}。")
        ) from error
    if len(data) > limit:
        raise UserError(
            say(f"{path} is over the limit of {limit:,} bytes.", f"{path} 超过了 {limit:,} 字节的上限。")
        )
    return data


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), str(path))
