"""The list of derivations. Each is worked by the function of its name, in the module of its topic."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    topic: str
    en: str  # the title
    zh: str
    parameters: dict[str, int]  # constants that a question may vary, with their values in the course


def _topic(topic: str, *rows: tuple[str, str, str, dict[str, int]]) -> dict[str, Entry]:
    return {name: Entry(topic, en, zh, parameters) for name, en, zh, parameters in rows}


CATALOGUE: dict[str, Entry] = {
    **_topic("metrics", ("f1", "F1 from the counts", "用计数表示 F1", {"a": 1})),
    **_topic(
        "losses-activations",
        ("sigmoid-slope", "The sigmoid's slope", "Sigmoid 函数的导数", {"a": 1, "b": 0, "c": 1}),
        (
            "log-sigmoid-slope",
            "The slope of the log-sigmoid",
            "对数 Sigmoid 的导数",
            {"a": 1, "b": 0, "c": 1},
        ),
        ("logistic-density", "The logistic density", "逻辑斯谛分布的密度", {}),
        ("softmax-shift", "Softmax ignores a shift", "Softmax 的平移不变性", {}),
        ("two-class-softmax", "Two-class softmax", "二分类 Softmax", {"a": 1, "b": 0, "c": 1}),
    ),
    **_topic(
        "logistic-regression",
        ("logit", "The log-odds are linear", "对数几率是线性的", {}),
        ("likelihood", "From likelihood to cross-entropy", "从似然到交叉熵", {"a": 1, "c": 1}),
        ("prediction-gradient", "The gradient of the prediction", "预测值的梯度", {"a": 1}),
        ("cross-entropy-gradient", "The cross-entropy gradient", "交叉熵损失的梯度", {"a": 1}),
        (
            "squared-loss-gradient",
            "Squared loss through a sigmoid",
            "Sigmoid 输出下平方损失的梯度",
            {"a": 1, "c": 1},
        ),
    ),
    **_topic(
        "gradient-descent",
        ("linear-gradient", "The gradients of linear regression", "线性回归的梯度", {"c": 1}),
        ("sgd-gradient", "The gradient of one sample's loss", "单个样本损失的梯度", {"c": 1}),
        ("stability-bound", "The bound on a stable learning rate", "学习率的稳定上界", {}),
    ),
    **_topic(
        "adaptive-optimizers",
        ("adagrad", "Adagrad's cancellation", "Adagrad 公式的化简", {}),
        ("rmsprop", "RMSprop's average, unrolled", "展开 RMSprop 的滑动平均", {}),
    ),
    **_topic(
        "feature-scaling",
        ("standardization", "Mean 0 and variance 1", "均值为 0、方差为 1", {"a": 1, "p": 1}),
    ),
    **_topic(
        "bias-variance",
        ("bias-variance", "The bias-variance decomposition", "偏差-方差分解", {"a": 1, "c": 0}),
    ),
    **_topic(
        "regularization", ("decay-update", "The weight-decay update", "权值衰减的更新公式", {"c": 1, "p": 1})
    ),
    **_topic(
        "svm",
        ("svm-primal", "From the margin to the primal problem", "从间隔到原问题", {"a": 1, "c": 1}),
        ("svm-stationarity", "Stationarity of the Lagrangian", "拉格朗日函数的驻点条件", {"a": 1, "c": 1}),
        ("svm-five-points", "The multipliers of five points", "五个点的乘子约束", {}),
        ("svm-dual", "From the Lagrangian to the dual", "从拉格朗日函数到对偶问题", {"a": 1, "c": 1}),
    ),
    **_topic(
        "decision-trees",
        ("maximum-entropy", "The maximum of binary entropy", "二元熵的最大值", {"a": 1, "k": 1}),
    ),
    **_topic(
        "unsupervised",
        ("pca-eigenproblem", "PCA as an eigenproblem", "PCA 的特征值问题", {}),
        ("pca-two-features", "PCA with two features", "两个特征的 PCA", {}),
        ("optimal-centre", "The mean minimizes the SSE", "均值使 SSE 最小", {"a": 0, "b": 0}),
    ),
}
