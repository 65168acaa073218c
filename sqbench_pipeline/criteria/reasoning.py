"""A reply without the reasoning that some models write into it."""


def without_reasoning(reply: str) -> str:
    return reply.rpartition("</think>")[2].partition("<think>")[0].strip()
