"""`wenheng serve`."""

import logging
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from wenheng.cli.console import progress, say
from wenheng.cli.options import Analysis, Reading
from wenheng.core.errors import missing_extra
from wenheng.core.messages import tr

if TYPE_CHECKING:
    from wenheng.service.core import Service

_EXTRA_MODULES = ("fastapi", "feedparser", "httpx", "python_multipart", "uvicorn")


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where everything is kept.")],
    reading: Reading,
    analysis: Analysis,
    train: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Labelled texts. Without them, pick topics on the page."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    closed_set: Annotated[
        bool | None,
        typer.Option(
            "--closed-set/--open-set",
            help="Whether the labels cover everything in the stream. By default they do not.",
            show_default=False,
        ),
    ] = None,
    method: Annotated[
        Literal["linear", "weight-sum"] | None, typer.Option(help="The classifier.")
    ] = None,
) -> None:
    """Classify a stream, push what matters, and learn from a reviewer.

    With no training file, add a feed or upload past items on the page, and pick from the topics
    that it finds in them.

    In a training file, the label `none` marks a text as none of the topics, and rows with no
    label become items that are never pushed. The labels, the method and the words are kept in DIR,
    so later starts need only DIR.

    Example: wenheng serve desk --train labelled.csv --port 8000
    """
    if not all(map(find_spec, _EXTRA_MODULES)):
        raise missing_extra("wenheng serve", "serve")
    from wenheng.service.core import Service
    from wenheng.service.folder import check_exposure
    from wenheng.service.intake.uploads import id_of
    from wenheng.service.items import NewItem
    from wenheng.service.learning.labels import as_label
    from wenheng.service.web.app import create_app
    from wenheng.web import server

    choices: dict[str, Any] = {}
    if closed_set is not None:
        choices["closed_set"] = closed_set
    if method:
        choices["weight_sum"] = method == "weight-sum"
    if analysis.given:
        analyzer = analysis.analyzer()
        choices |= {"words": list(analyzer.words), "stem": analyzer.stem}
    if analysis.lexicon:
        choices["lexicon"] = analysis.lexicon
    examples, unlabelled = None, []
    if train:
        records = reading.read_other(train, labelled=True)
        rows = list(zip(records.texts, records.labels, strict=True))
        examples = [(text, as_label(label)) for text, label in rows if label]
        unlabelled = [NewItem(id=id_of(text), text=text) for text, label in rows if not label]

    logging.basicConfig(format="%(asctime)s wenheng: %(message)s")
    with server.bind(host, port) as listener:
        with progress(tr("Starting")):
            service = Service(folder, examples, choices)
        with service:
            check_exposure(listener.getsockname()[0], service.token)
            service.ingest.add(unlabelled, push=False)
            service.start()
            _announce(service, server.url_of(listener))
            server.http_server(create_app(service)).run([listener])


def _announce(service: "Service", url: str) -> None:
    from wenheng.classify import MIN_UNLABELLED
    from wenheng.service.folder import TOKEN_VARIABLE, token_from_environment

    source = TOKEN_VARIABLE if token_from_environment() else service.folder.path / "token"
    say(tr("Serving on {url}", url=url))
    say(tr("The token is in {source}", source=source))
    if not service.labels.topics():
        say(tr("There are no topics yet. Open the page to add items and pick topics from them."))
    elif not service.trainer.model.ready:
        say(
            tr(
                "Pushes are held until {needed:,} different texts have shown what else the stream "
                "holds ({seen:,} so far). If the labels cover everything, start with --closed-set.",
                needed=MIN_UNLABELLED,
                seen=service.trainer.stream_texts,
            )
        )
