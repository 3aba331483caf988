"""The app's page, and the calls that it makes."""

import json
from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import Body, FastAPI, Request
from fastapi.responses import FileResponse, HTMLResponse, Response

from wenheng.app import orders
from wenheng.app.access import KeyAccess
from wenheng.app.orders import Input, Order, example_order
from wenheng.app.preview import preview
from wenheng.app.private_folder import PrivateFolder
from wenheng.app.runner import Runner
from wenheng.app.tasks import in_page_terms, tasks
from wenheng.core.errors import InputError, NotFoundError
from wenheng.core.foreign_errors import os_reason
from wenheng.core.templates import load_templates
from wenheng.web.frame import create_frame

# A report has its own policy too. This one denies it the app's origin.
_REPORT_POLICY = "sandbox allow-scripts allow-downloads allow-modals; frame-ancestors 'self'"
_WAIT_SECONDS = 0.4


def create_app(
    home: PrivateFolder, runner: Runner, access: KeyAccess, stop: Callable[[], None]
) -> FastAPI:
    app = create_frame("wenheng.app", access, openapi_url=None)
    page = load_templates("wenheng.app", "wenheng.web").get_template("app.html")

    @app.get("/")
    def index() -> Response:
        return HTMLResponse(page.render(key=access.key))

    @app.get("/api/tasks")
    def list_tasks() -> list[dict[str, Any]]:
        return [
            task._asdict()
            | {"name": name, "slots": [slot._asdict() for slot in task.slots]}
            | {"settings": [setting._asdict() for setting in task.settings]}
            | {"later": task.later and task.later._asdict()}
            for name, task in tasks().items()
        ]

    @app.post("/api/tasks/{name}/expect", status_code=204)
    def expect(name: str) -> None:
        runner.expect(name)

    @app.post("/api/tasks/{name}/example")
    def example(name: str) -> Order:
        return example_order(name, home)

    @app.post("/api/piles")
    def new_pile() -> str:
        return home.new_folder().name

    @app.put("/api/piles/{pile}", status_code=204)
    async def add_file(pile: str, name: str, request: Request) -> None:
        path = home.place(pile, name)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                async for chunk in request.stream():
                    file.write(chunk)
        except OSError as error:
            raise InputError(
                "cannot write {path}: {reason}", path=name, reason=os_reason(error)
            ) from error

    @app.post("/api/preview")
    def show(
        input: Input,
        choices: list[str],
        by_line: Annotated[bool, Body()],
        of_names: Annotated[bool, Body()] = False,
    ) -> dict[str, Any]:
        return preview(home.folder(input.pile), input, choices, by_line=by_line, of_names=of_names)

    @app.post("/api/jobs")
    def start(order: Order) -> str:
        return runner.start(order).folder.name

    @app.get("/api/jobs/{name}")
    def follow(name: str) -> dict[str, Any]:
        """Waits a moment, so that the page hears of the end at once."""
        job = runner.job(name)
        job.ended.wait(_WAIT_SECONDS)
        state, topics = job.state, job.folder / orders.TOPICS
        has_topics = state != "running" and topics.exists()
        return {"state": state, "step": job.step, "share": job.share} | {
            "problem": in_page_terms(job.last_message, tasks()[job.order.task]),
            "topics": json.loads(topics.read_bytes()) if has_topics else None,
        }

    @app.delete("/api/jobs/{name}", status_code=204)
    def cancel(name: str) -> None:
        runner.job(name).cancel()

    @app.get("/results/{name}/{file}")
    def result(name: str, file: Literal["report.html", "workbook.xlsx"]) -> Response:
        path = runner.job(name).folder / file
        if not path.exists():
            raise NotFoundError("This result is gone. Start the task again.")
        return FileResponse(path, headers={"Content-Security-Policy": _REPORT_POLICY})

    app.post("/api/quit", status_code=204)(stop)
    return app
