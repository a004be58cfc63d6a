"""A small connector on Estuary's own CDK. Its source is a JSON file: loans with a revision each, and shelves."""

import asyncio
import functools
import json
from datetime import timedelta
from pathlib import Path

from estuary_cdk.capture import BaseCaptureConnector, Request, common
from estuary_cdk.capture.common import BaseDocument, ConnectorState, ResourceConfig, ResourceState
from estuary_cdk.flow import ConnectorSpec
from pydantic import BaseModel

PAGE_ROWS = 100


class Config(BaseModel):
    path: str


class Loan(BaseDocument, extra="allow"):
    id: int
    revision: int


class Shelf(BaseDocument, extra="allow"):
    label: str


def read(config, name):
    return json.loads(Path(config.path).read_text())[name]


async def fetch_page(config, log, after_id, cutoff):
    loans = [loan for loan in read(config, "loans") if loan["id"] > (after_id or 0)][:PAGE_ROWS]
    for loan in loans:
        if loan["revision"] <= cutoff and not loan.get("returned"):
            yield Loan(**loan)
    if loans:
        yield loans[-1]["id"]


async def fetch_changes(config, log, revision):
    changed = [Loan(**loan) for loan in read(config, "loans") if loan["revision"] > revision]
    for loan in changed:
        loan.meta_ = Loan.Meta(op="d" if loan.model_extra.get("returned") else "u")
        yield loan
    if changed:
        yield max(loan.revision for loan in changed)


async def fetch_shelves(config, log):
    for shelf in read(config, "shelves"):
        yield Shelf(**shelf)


def resources(config):
    latest = max(loan["revision"] for loan in read(config, "loans"))

    def opener(**fetchers):
        return lambda binding, index, state, task, _all: common.open_binding(binding, index, state, task, **fetchers)

    return [
        common.Resource(
            name="loans",
            key=["/id"],
            model=Loan,
            open=opener(
                fetch_page=functools.partial(fetch_page, config),
                fetch_changes=functools.partial(fetch_changes, config),
            ),
            initial_state=ResourceState(
                inc=ResourceState.Incremental(cursor=latest),
                backfill=ResourceState.Backfill(cutoff=latest, next_page=None),
            ),
            initial_config=ResourceConfig(name="loans", interval=timedelta(seconds=1)),
            schema_inference=True,
        ),
        common.Resource(
            name="shelves",
            key=["/_meta/row_id"],
            model=BaseDocument,
            open=opener(
                fetch_snapshot=functools.partial(fetch_shelves, config),
                tombstone=BaseDocument(_meta=BaseDocument.Meta(op="d")),
            ),
            initial_state=ResourceState(),
            initial_config=ResourceConfig(name="shelves", interval=timedelta(seconds=1)),
            schema_inference=True,
        ),
    ]


class Connector(BaseCaptureConnector[Config, ResourceConfig, ConnectorState[ResourceState]]):
    def request_class(self):
        return Request[Config, ResourceConfig, ConnectorState[ResourceState]]

    async def spec(self, log, _):
        return ConnectorSpec(
            configSchema=Config.model_json_schema(),
            resourceConfigSchema=ResourceConfig.model_json_schema(),
            resourcePathPointers=ResourceConfig.PATH_POINTERS,
            documentationUrl="https://docs.example",
        )

    async def discover(self, log, discover):
        return common.discovered(resources(discover.config))

    async def validate(self, log, validate):
        return common.validated(common.resolve_bindings(validate.bindings, resources(validate.config)))

    async def open(self, log, open):
        return common.open(open, common.resolve_bindings(open.capture.bindings, resources(open.capture.config)))


asyncio.run(Connector().serve())
