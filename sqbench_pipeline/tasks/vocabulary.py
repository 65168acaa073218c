"""The English and Chinese names that people give a task's columns and their values."""

import re
from functools import lru_cache

from sqbench_pipeline.criteria.registry import KINDS
from sqbench_pipeline.files.grids import header_key
from sqbench_pipeline.tasks.task import Task

OPTIONS = tuple("ABCDEFGHIJ")


def _by_name(names: dict[str, str]) -> dict[str, str]:
    return {header_key(n): ours for ours, more in names.items() for n in (ours, *more.split())}


# Where a table has two names for one field, the earlier name wins.
HEADERS = _by_name(
    dict.fromkeys(("criteria", *Task.model_fields), "")
    | {
        "id": "task_id case_id question_id 任务ID 任务编号 用例编号 题目编号 题号 编号 序号",
        "prompt": "question input query problem instruction 问题 题目 题干 提示词 提问 输入 指令",
        "expected": "expected_answer expected_output correct_answer reference_answer answer target "
        "ideal gold 标准答案 正确答案 参考答案 期望答案 预期答案 期望输出 预期输出 预期结果 答案",
        "criterion": "criterion_type grader scorer 评分方式 评分方法 判分方式 评测方式 匹配方式",
        "rubric": "评分标准 评分要点 评分细则",
        "tolerance": "容差 允许误差",
        "layer": "层级 层次 能力层级",
        "industry": "行业 所属行业",
        "category": "类别 分类 任务类别",
        "system": "system_prompt 系统提示 系统提示词",
        "tools": "工具",
        "options": "choices 选项",
    }
    | {letter: f"option_{letter} choice_{letter} 选项{letter} {letter}选项" for letter in OPTIONS}
)
_VALUES = {
    "layer": _by_name(
        {
            "L1": "1 一 一层 第一层 一级",
            "L2": "2 二 二层 第二层 二级",
            "L3": "3 三 三层 第三层 三级",
        }
    ),
    "industry": _by_name(
        {
            "finance": "financial 金融 财务",
            "industrial": "industry manufacturing 工业 制造 制造业",
            "healthcare": "health medical 医疗 医药 医疗健康",
            "government": "政务 政府",
        }
    ),
    "criterion": _by_name(
        dict.fromkeys(KINDS, "")
        | {
            "exact": "exact_match equals 精确 精确匹配 完全匹配 完全一致",
            "number": "numeric 数值 数字 数值匹配",
            "choice": "multiple_choice 选择 选择题 单选 多选 单选题 多选题",
            "contains": "includes 包含 关键词",
            "regex": "正则 正则表达式",
            "judge": "llm_judge 裁判 模型评分 模型评审",
            "review": "manual human 人工 人工评分 人工评审",
        }
    ),
}


@lru_cache(maxsize=1024)
def our_value(field: str, typed: str) -> str:
    """`金融` as `finance`, `l2` as `L2`. Anything else is left for validation to refuse."""
    return _VALUES[field].get(header_key(typed), typed)


_HAN = re.compile("[\u4e00-\u9fff]")


def is_sentence(text: str) -> bool:
    """Whether a right answer would hardly ever repeat this text word for word."""
    if "\n" in text and "####" in text:
        return True
    if not text.isascii() and (han := len(_HAN.findall(text))) >= 4:
        closed = text.endswith(("。", "！", "？", ".", "!", "?"))
        clause = re.search("[，；。是了请]|可以|应当|应该|需要|不能|不得", text)
        return closed or han >= 20 or (han >= 8 and bool(clause))
    if " " not in text:
        return False
    words = re.findall(r"(?<!\S)[^\W\d_]+(?:['’]\w+)?(?=[.,;:!?]?(?!\S))", text)
    lower = sum(word.islower() for word in words)
    if text.endswith((".", "!", "?")):
        return len(words) >= 3 and lower >= 1
    return len(words) >= 6 and lower >= 4 and text.count(",") * 2 < len(words) - 1
