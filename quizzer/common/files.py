"""Reading the text files that users save."""

from pathlib import Path

from quizzer.common.errors import UserError
from quizzer.common.language import say

# Unrestricted, the detector reads short GB18030 as Korean.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp1252"]


def decode(data: bytes, name: str) -> str:
    """The text of a file's bytes, without a byte-order mark and with plain line ends."""
    from charset_normalizer import from_bytes

    # Maths is full of symbols, which the default threshold takes for a wrong decoding.
    match = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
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
