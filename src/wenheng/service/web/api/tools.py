"""Keywords, comparison and classification of texts that are not stored."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wenheng.keywords import KeywordExtractor
from wenheng.service import limits
from wenheng.service.web.api.shared import Running, SentText
from wenheng.similarity.compare import compare

router = APIRouter(tags=["stateless"])


class Texts(BaseModel):
    texts: list[SentText] = Field(max_length=limits.BATCH_ITEMS)


class KeywordRequest(Texts):
    top: int = Field(10, ge=1, le=100)


class ComparisonRequest(BaseModel):
    a: SentText
    b: SentText


class Keyword(BaseModel):
    text: str
    score: float


class Similarity(BaseModel):
    score: float


class Prediction(BaseModel):
    label: str | None
    confidence: float


@router.post("/keywords")
def keywords(asked: KeywordRequest, service: Running) -> list[list[Keyword]]:
    """The keywords of each text."""
    found = KeywordExtractor(analyzer=service.analyzer).extract(asked.texts, top=asked.top)
    return [[Keyword(text=word.text, score=word.score) for word in words] for words in found]


@router.post("/compare")
def compare_texts(pair: ComparisonRequest, service: Running) -> Similarity:
    """How alike two texts are, from 0 to 1."""
    return Similarity(score=compare(pair.a, pair.b, analyzer=service.analyzer))


@router.post("/classify")
def classify(asked: Texts, service: Running) -> list[Prediction]:
    """The label that each text would get as an item."""
    texts = list(map(str.strip, asked.texts))
    verdicts = service.trainer.model.verdicts(texts, service.labels.judged)
    answers = zip(verdicts.labels.tolist(), verdicts.confidences.tolist(), strict=True)
    return [Prediction(label=label or None, confidence=confidence) for label, confidence in answers]
