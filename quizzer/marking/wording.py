"""Every message of the marker, in English and Chinese."""

_READING = {
    "empty": ("Type an answer.", "请输入答案。"),
    "unexpected": (
        "“{0}” cannot stand here. Remove it, or add what is missing.",
        "此处不能出现“{0}”。请删去它，或补上缺少的内容。",
    ),
    "unfinished": ("Something is missing after “{0}”.", "“{0}”后面缺少内容。"),
    "unclosed": ("This “{0}” is never closed. Add its partner.", "这个“{0}”没有闭合，请补上与它配对的符号。"),
    "unopened": (
        "This “{0}” closes nothing. Remove it, or add its partner.",
        "这个“{0}”没有与之配对的左括号，请删去或补全。",
    ),
    "ambiguous": (
        "This can be read as {0} or as {1}. Type the one you mean.",
        "这里既可以读作 {0}，也可以读作 {1}。请写明你指的是哪一个。",
    ),
    "words": (
        "“{0}” cannot be read. Type only the mathematics, without words.",
        "无法识别“{0}”。请只输入数学内容，不要写文字。",
    ),
    "not-a-number": (
        "“{0}” is not a number or a calculator function. Give the value itself.",
        "“{0}”既不是数，也不是计算器函数。请直接给出数值。",
    ),
    "unknown-name": (
        "“{0}” is not a variable of this question. Use {1}.",
        "本题没有变量“{0}”。可用的变量是 {1}。",
    ),
    "unknown-command": ("The LaTeX command {0} cannot be used here.", "这里不能使用 LaTeX 命令 {0}。"),
    "both-signs": ("“{0}” gives two answers. Choose one sign.", "“{0}”表示两个答案，请只选一个符号。"),
    "two-numbers": (
        "Two numbers stand side by side. Give one, or put an operator or a comma between them.",
        "两个数挨在了一起。请只保留一个，或在中间加上运算符或逗号。",
    ),
    "missing-operator": ("Put * or ^ before this number.", "请在这个数前面加上 * 或 ^。"),
    "bad-commas": (
        "The commas in {0} are unclear. Write a number with a decimal point and no commas.",
        "{0} 中的逗号含义不明。写数时请用小数点，不要加逗号。",
    ),
    "broken-power": (
        "Write a power of ten without spaces, as in 1.2e-3, or multiply by e with *.",
        "科学记数法中不要加空格，例如 1.2e-3；若要乘以 e，请写 *。",
    ),
    "bad-subscript": (
        "This subscript cannot be read. Write it as in w_1 or x_ij.",
        "无法识别这个下标。请写成 w_1 或 x_ij 的形式。",
    ),
    "bad-fraction": (
        "\\frac needs two parts, as in \\frac{{1}}{{2}}.",
        "\\frac 需要分子和分母两部分，例如 \\frac{{1}}{{2}}。",
    ),
    "no-argument": ("{0} needs something to act on, as in {0}(2).", "{0} 缺少自变量，应写成 {0}(2) 的形式。"),
    "bad-arguments": (
        "{0} cannot take these arguments. Check what stands in its brackets.",
        "{0} 不能接受这样的参数，请检查括号中的内容。",
    ),
    "power-on-function": (
        "Put the power after the brackets, as in {0}(x)^(-1).",
        "请把指数写在括号后面，例如 {0}(x)^(-1)。",
    ),
    "course-function": (
        "{0} only restates the question. Work out the value.",
        "写 {0} 只是重述了题目，请算出数值。",
    ),
    "derivative": (
        "Work out the derivative yourself: the answer must not contain one.",
        "请自己把导数求出来，答案中不能含有求导符号。",
    ),
    "bad-derivative": (
        "This d is neither a variable nor a derivative such as d/dz(...).",
        "这个 d 既不是本题的变量，也不是 d/dz(...) 形式的导数。",
    ),
    "bad-sum": (
        "This sum or product cannot be read. Write it as in sum_i(...) or sum_{{i=1}}^m (...).",
        "无法识别这个求和或连乘。请写成 sum_i(...) 或 sum_{{i=1}}^m (...) 的形式。",
    ),
    "which-index": (
        "Say which index this runs over, as in sum_i(...).",
        "请写明对哪个下标求和或连乘，例如 sum_i(...)。",
    ),
    "unknown-index": (
        "{0} has no value here. Use an index of a sum, or a count that the question names.",
        "{0} 在这里没有取值。请使用求和的下标，或题目给出的数量。",
    ),
    "other-index": ("The question's index is {1}, not {0}.", "题目所用的下标是 {1}，而不是 {0}。"),
    "index-clash": (
        "The index {0} runs over two different things. Give each its own letter.",
        "下标 {0} 同时表示两种不同的编号，请各用一个字母。",
    ),
    "needs-index": (
        "A vector cannot be used like this. Add its index, as in x_i, or write dot(w, x) or ||w||.",
        "向量不能这样运算。请加上下标（如 x_i），或写成 dot(w, x)、||w||。",
    ),
    "shapes-differ": (
        "These lists cannot be combined. Check their sizes and brackets.",
        "这些向量或矩阵无法这样运算，请检查它们的大小和括号。",
    ),
    "named-entries": (
        "Give only the numbers, in the order asked, without their names.",
        "请按题目要求的顺序只写数值，不要写各项的名称。",
    ),
    "cannot-compare": (
        "This arrangement cannot be checked. Write it without squares, bars or max round a whole side.",
        "无法检验这种写法。请写得更直接些，不要对一整边取平方、绝对值或最大值。",
    ),
    "left-side": (
        "“{0} =” makes this an equation. Give only the quantity asked for, with nothing before it.",
        "“{0} =”使答案成了一个方程。请只写出题目所求的量，前面不要加别的内容。",
    ),
    "extra-condition": (
        "Give only what is asked, and leave out {0}.",
        "请只写题目所求的内容，删去 {0}。",
    ),
    "side-line": (
        "This does not equal the line before, and {0} cannot be checked. If it is a side note, leave it out.",
        "这一行与前一行不相等，而 {0} 无法检验。如果它只是旁注，请删去。",
    ),
    "ragged": ("Every row needs the same number of entries.", "每一行的元素个数必须相同。"),
    "division-by-zero": ("This divides by zero.", "式中出现了除以零。"),
    "not-finite": (
        "This has no finite real value. Check its logarithms, roots and divisions.",
        "这个式子没有有限的实数值，请检查其中的对数、根号和除法。",
    ),
    "sides-differ": (
        "The two sides of an equals sign are not equal. Give only your final answer.",
        "等号两边并不相等。请只写最终答案。",
    ),
    "expected-number": (
        "Give one number, not a list. Use a point for decimals.",
        "请只给出一个数，而不是一组数。小数请用小数点。",
    ),
    "expected-one": (
        "Give one expression, not a list or a vector. Is an index missing?",
        "请给出单个表达式，而不是一组值或向量。是不是漏写了下标？",
    ),
    "expected-vector": (
        "Give a vector with the right number of entries, not a single value.",
        "请给出元素个数正确的向量，而不是单个值。",
    ),
    "expected-matrix": ("Give a matrix, such as [1 2; 3 4].", "请给出一个矩阵，例如 [1 2; 3 4]。"),
    "expected-relation": (
        "Give an equation or an inequality, with both of its sides.",
        "请给出完整的等式或不等式。",
    ),
}

_LIMITS = {
    "too-long": ("This is longer than the limit of {0} characters.", "长度超过了 {0} 个字符的上限。"),
    "too-many-symbols": ("This has more than the limit of {0} symbols.", "符号数超过了 {0} 个的上限。"),
    "too-many-lines": ("This has more than the limit of {0} lines.", "行数超过了 {0} 行的上限。"),
    "too-deep": (
        "Brackets and powers are nested more than {0} deep. Simplify them.",
        "括号或乘方的嵌套超过了 {0} 层，请化简。",
    ),
    "too-many-sums": ("Sums and products are nested more than {0} deep.", "求和或连乘的嵌套超过了 {0} 层。"),
    "too-large": (
        "A number here is too large, small or long: the limit is {0} digits.",
        "其中有的数过大、过小或过长：上限为 {0} 位。",
    ),
    "too-much-work": (
        "This takes too much calculation to check. Simplify it, or use fewer nested sums.",
        "检查所需的计算量过大。请化简，或减少嵌套的求和。",
    ),
}

_FEEDBACK = {
    "nearly": (
        "Nearly right. Keep more figures as you work, and round only at the end.",
        "很接近了。计算过程中请多保留几位，最后再四舍五入。",
    ),
    "nearly-constant": (
        "Nearly right, but a rounded constant is not exact. Keep it as a fraction, a root or a logarithm.",
        "很接近了，但取了近似值的常数并不精确。请保留分数、根式或对数的形式。",
    ),
    "wrong-sign": ("Check the sign.", "请检查正负号。"),
    "percent-sign": ("If this is a percentage, add the % sign.", "如果这是百分数，请加上 % 号。"),
    "power-of-ten": (
        "This is off by a power of ten. Check the decimal point.",
        "结果差了 10 的若干次幂，请检查小数点的位置。",
    ),
    "constant-factor": ("This is off by a constant factor.", "结果与正确答案相差一个常数倍。"),
    "constant-offset": ("This is off by an added constant.", "结果与正确答案相差一个常数项。"),
    "transposed": ("Rows and columns are swapped.", "行和列写反了。"),
    "wrong-order": ("The values are right, but not in this order.", "各个数值是对的，但顺序不对。"),
    "wrong-shape": ("This has size {0}, but the answer has size {1}.", "你的答案大小为 {0}，而应为 {1}。"),
    "wrong-count": ("{0} is not the right number of entries.", "元素个数不应是 {0}。"),
    "wrong-entry": ("Check entry {0}.", "请检查位置 {0} 的元素。"),
    "wrong-entries": ("Check entries {0}.", "请检查这些位置的元素：{0}。"),
    "wrong-direction": ("The inequality points the wrong way.", "不等号的方向反了。"),
    "wrong-strictness": ("Check whether the two sides may be equal.", "请检查是否可以取等号。"),
    "wrong-in-part": (
        "This is right for some values, but not at {0}.",
        "这个式子只对部分取值成立，在 {0} 处不成立。",
    ),
    "undefined-at": ("This has no finite real value at {0}.", "这个式子在 {0} 处没有有限的实数值。"),
    "unsummed-index": ("The index {0} is not summed over.", "没有对下标 {0} 求和。"),
    "line-fails": (
        "Line {0} does not follow: at {1} it gives {2}, but what comes before gives {3}.",
        "第 {0} 行不成立：当 {1} 时，它的值为 {2}，而前一步的值为 {3}。",
    ),
    "side-line-fails": (
        "Line {0} is not true: at {1} one side gives {2}, but the other gives {3}.",
        "第 {0} 行不成立：当 {1} 时，一边的值为 {2}，而另一边的值为 {3}。",
    ),
    "line-only-one-holds": (
        "Line {0} does not follow: at {1}, only one of it and the line before is true.",
        "第 {0} 行不成立：当 {1} 时，它与前一行只有一个为真。",
    ),
    "line-other-solutions": (
        "Line {0} does not follow: its solutions are not those of the line before.",
        "第 {0} 行不成立：它的解与前一行的解不同。",
    ),
    "restated": ("The last line only restates the question.", "最后一行只是重述了题目。"),
    "derivative-left": (
        "Every line is right so far, but a derivative is still to be worked out.",
        "目前每一行都正确，但还有导数没有求出。",
    ),
    "not-solved": (
        "Every line is right so far, but {0} does not yet stand alone on one side.",
        "目前每一行都正确，但还没有把 {0} 单独解出来。",
    ),
    "not-simplified": (
        "Every line is right so far, but the last can be simplified further.",
        "目前每一行都正确，但最后一行还可以继续化简。",
    ),
}

_INSTRUCTIONS = {
    "give-exact": ("Give the exact value.", "请给出精确值。"),
    "give-whole": ("Round to a whole number.", "请四舍五入到整数。"),
    "give-place": ("Give at least 1 decimal place.", "请至少保留 1 位小数。"),
    "give-places": ("Give at least {0} decimal places.", "请至少保留 {0} 位小数。"),
    "give-figures": (
        "Give the exact value, or at least {0} significant figures.",
        "请给出精确值，或至少保留 {0} 位有效数字。",
    ),
    "give-within": ("The answer must be within {0}.", "误差不得超过 {0}。"),
    "give-vector": (
        "Type a list of length {0}, with commas between the numbers.",
        "请依次输入 {0} 个数，用逗号分隔。",
    ),
    "give-set": (
        "Type the numbers in any order, with commas between them.",
        "请输入各个数，用逗号分隔，顺序不限。",
    ),
    "give-matrix": (
        "Type a {0}×{1} matrix row by row, as in [a b; c d].",
        "请逐行输入 {0}×{1} 矩阵，格式如 [a b; c d]。",
    ),
    "give-rows-in-any-order": ("The rows may come in any order.", "各行的顺序不限。"),
    "give-either-sign": ("Either overall sign is accepted.", "整体相差一个负号也算正确。"),
    "give-decimal": ("Use decimals, not fractions or arithmetic.", "请用小数作答，不要写分数或算式。"),
    "give-formula": ("Type a formula. You may use {0}.", "请输入表达式，可用的变量：{0}。"),
    "give-equation": ("Type an equation. You may use {0}.", "请输入等式，可用的变量：{0}。"),
    "give-inequality": ("Type an inequality. You may use {0}.", "请输入不等式，可用的变量：{0}。"),
    "give-lines": (
        "Start from {0} and type one step a line. You may use {1}.",
        "请从 {0} 出发，每行写一步。可用的变量：{1}。",
    ),
    "give-exact-constants": ("Keep constants exact.", "常数请保留精确形式。"),
    "give-more-lines": ("Now go on from the start.", "请接着从起始式往下推导。"),
    "give-sums": ("A sum is typed as sum_i(...).", "求和可写作 sum_i(...)。"),
    "give-using": ("Write the result in terms of {0}.", "结果请用 {0} 表示。"),
    "give-without": ("Write the result without {0}.", "结果中不要出现 {0}。"),
}

_FOR_AUTHORS = {
    "bad-value": (
        "A key is a finite number, a list of them or a list of equally long lists, with at most 100 "
        "entries; this {0} is not.",
        "答案必须是有限的数、数的列表或等长列表组成的列表，且不超过 100 个元素；这里的 {0} 不符合要求。",
    ),
    "bad-tolerance": (
        "“{0}” is not a tolerance. Write exactly, to 3 dp, to 4 sf, within 0.01 or within 1%.",
        "“{0}”不是有效的容差。请写 exactly、to 3 dp、to 4 sf、within 0.01 或 within 1%。",
    ),
    "never-a-decimal": (
        "No decimal is exactly this key. Give it a tolerance, or allow fractions.",
        "没有小数恰好等于这个答案。请设置容差，或允许分数。",
    ),
    "not-for-formulas": (
        "A formula takes no tolerance, any_order, decimal or labels.",
        "表达式不能设置 tolerance、any_order、decimal 或 labels。",
    ),
    "bad-labels": (
        "labels must list one name for each entry of a vector.",
        "labels 必须为向量的每个元素各列出一个名称。",
    ),
    "bad-mapping": ("{0} must be a dict of at most {1} names.", "{0} 必须是字典，且不超过 {1} 项。"),
    "bad-name": (
        "“{0}” cannot name a variable. Use letters and digits, as in w, theta_0 or x_ij.",
        "“{0}”不能用作变量名。请使用字母和数字，例如 w、theta_0 或 x_ij。",
    ),
    "declared-twice": (
        "{0} is declared twice. Declare an indexed variable once, with all of its indices.",
        "{0} 被重复声明。带下标的变量只需声明一次，并写出全部下标。",
    ),
    "bad-variables": (
        'The domain of {0} must be (low, high) with low < high, or {{"values": [0, 1]}}.',
        '{0} 的取值范围必须写成 (下限, 上限) 且下限小于上限，或写成 {{"values": [0, 1]}}。',
    ),
    "bad-indices": (
        'The index {0} must be one small letter with a range such as "m", (0, "t") or (1, 3).',
        '下标 {0} 必须是一个小写字母，其范围形如 "m"、(0, "t") 或 (1, 3)。',
    ),
    "too-many-counts": ("Indices may run to at most {0} different counts.", "下标的上限最多只能有 {0} 种。"),
    "bad-definitions": ("The definition of {0} must be formula text.", "{0} 的定义必须是表达式文本。"),
    "bad-spellings": (
        "The spelling {0} must be a new name for a declared variable.",
        "别名 {0} 必须是新的名称，并且指向已声明的变量。",
    ),
    "bad-form": (
        "“{0}”: using and without list functions and declared variables.",
        "“{0}”：using 和 without 中只能列出函数或已声明的变量。",
    ),
    "bad-start": (
        "start must be formula text, and does not go with up_to_sign.",
        "start 必须是表达式文本，且不能与 up_to_sign 同时使用。",
    ),
    "undefined-key": (
        "It is undefined on too much of its domain. Narrow the variables' domains.",
        "它在取值范围内有太多点没有定义，请缩小变量的取值范围。",
    ),
    "trivial-relation": (
        "It is always true or always false on its domain. Widen the domain so that it can be either.",
        "它在取值范围内恒真或恒假。请扩大取值范围，使两种情况都会出现。",
    ),
    "start-differs": ("The start is not equivalent to the key.", "起始式与答案不等价。"),
    "start-is-key": (
        "The start is already the key, so there is nothing to derive.",
        "起始式已经就是答案，没有可推导的内容。",
    ),
}

# These hold another message: its code and arguments come after the given number of their own.
_WRAPPERS = {
    "in-line": (1, "Line {0}: {1}", "第 {0} 行：{1}"),
    "in-key": (1, "In “{0}”: {1}", "“{0}”有误：{1}"),
    "last-line": (0, "Every line is right so far. {0}", "目前每一行都正确。{0}"),
}

MESSAGES = _READING | _LIMITS | _FEEDBACK | _INSTRUCTIONS | _FOR_AUTHORS


def worded(code: str, args: tuple[str, ...], language: str) -> str:
    if code == "nearly" and args:  # one code for every near miss, with its cause if that is not the usual one
        code = f"nearly-{args[0]}"
    if code not in _WRAPPERS:
        return MESSAGES[code][language == "zh"].format(*args)
    own, english, chinese = _WRAPPERS[code]
    inner = worded(args[own], args[own + 1 :], language)
    return (chinese if language == "zh" else english).format(*args[:own], inner)
