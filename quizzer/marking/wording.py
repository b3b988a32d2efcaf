"""Every message of the marker, in English and Chinese."""

MESSAGES = {
    "not-a-number": ("“{0}” is not a number.", "“{0}”不是数。"),
    "bad-value": (
        "A key is a finite number, a list of them, or a list of equally long lists, not {0}.",
        "答案必须是有限的数、数的列表或等长列表组成的列表，不能是 {0}。",
    ),
    "bad-tolerance": (
        "“{0}” is not a tolerance. Write exactly, to 3 dp, to 4 sf, within 0.01 or within 1%.",
        "“{0}”不是有效的容差。请写 exactly、to 3 dp、to 4 sf、within 0.01 或 within 1%。",
    ),
    "give-exact": ("Give the exact value.", "请给出精确值。"),
    "give-whole": ("Round to a whole number.", "请四舍五入到整数。"),
    "give-place": ("Give at least 1 decimal place.", "请至少保留 1 位小数。"),
    "give-places": ("Give at least {0} decimal places.", "请至少保留 {0} 位小数。"),
    "give-figures": (
        "Give the exact value, or at least {0} significant figures.",
        "请给出精确值，或至少保留 {0} 位有效数字。",
    ),
    "give-within": ("The answer must be within {0}.", "误差不得超过 {0}。"),
    "give-vector": ("Type a list, such as (1, 2, 3).", "请输入一组数，例如 (1, 2, 3)。"),
    "give-matrix": ("Type a matrix row by row, such as [1 2; 3 4].", "请逐行输入矩阵，例如 [1 2; 3 4]。"),
    "give-any-order": ("The order does not matter.", "顺序不限。"),
    "give-either-sign": ("Either overall sign is accepted.", "整体相差一个负号也算正确。"),
    "give-decimal": ("Use decimals, not fractions or arithmetic.", "请用小数作答，不要写分数或算式。"),
}


def worded(code: str, args: tuple[str, ...], language: str) -> str:
    return MESSAGES[code][language == "zh"].format(*args)
