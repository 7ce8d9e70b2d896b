"""The code on a page of the docs, so that tests run what readers see."""

from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]


def code_blocks(page, language):
    """Each block in this language, with the `text` block after it, which is its output, or else ""."""
    tokens = MarkdownIt().parse((ROOT / page).read_text(encoding="utf-8"))
    fences = [token for token in tokens if token.type == "fence"]
    return [
        (fence.content, following.content if following and following.info == "text" else "")
        for fence, following in zip(fences, [*fences[1:], None], strict=True)
        if fence.info == language
    ]
