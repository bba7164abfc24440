"""A real Dask scheduler with two worker processes on loopback gives what a local run gives."""

import os
import signal
import socket
import time
from pathlib import Path

import polars as pl
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from polars.testing import assert_frame_equal

from benchmarks.generators import campaign
from tests.support import run
from trustgraph import TrustStore, parallel
from trustgraph.errors import InputError


def start():
    return LocalCluster(
        host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0"
    )


@pytest.fixture(scope="module")
def cluster():
    with start() as cluster:
        yield cluster


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    store = TrustStore(folder / "store")
    store.demo()
    campaign(1500).write_csv(folder / "more.csv")
    store.import_files(folder / "more.csv")
    return store


def scored(store):
    store.score(method="weighted")
    return store.score_table(include_personal=True)


def linked(store):
    words = ["tulp", "owls", "beetle", "vaas", "nothing"]
    mentions = [{"id": f"m{n}", "record": f"r{n // 3}", "text": words[n % 5]} for n in range(60)]
    return store.link(pl.DataFrame(mentions)).links


def validated(store):
    report = store.validate()
    return pl.DataFrame({"conforms": [report.conforms], "observations": [report.observations]})


def evaluated(store):
    return store.evaluate(["reputation", "fused"]).metrics


def tasks_done(cluster):
    return cluster.scheduler.n_tasks


@pytest.mark.parametrize("work", [scored, linked, validated, evaluated])
def test_results_are_identical(cluster, tagged, work):
    expected, before = work(tagged), tasks_done(cluster)
    with parallel.scheduler(cluster.scheduler_address):
        assert_frame_equal(work(tagged), expected, check_exact=True)
    assert tasks_done(cluster) > before


def test_results_are_identical_when_a_worker_is_killed_midway(tagged, tmp_path):
    marker = str(tmp_path / "killed")

    class DieOnce(WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if finish == "executing" and not Path(marker).exists():
                Path(marker).touch()
                time.sleep(0.05)
                os.kill(os.getpid(), signal.SIGKILL)

    expected = evaluated(tagged)
    with start() as cluster, Client(cluster, set_as_default=False) as client:
        client.register_plugin(DieOnce())
        with parallel.scheduler(cluster.scheduler_address):
            assert_frame_equal(evaluated(tagged), expected, check_exact=True)
    assert Path(marker).exists()


def test_the_command_line_takes_a_scheduler(cluster, tagged):
    before = tasks_done(cluster)
    run("score", "--store", tagged.location, "--scheduler", cluster.scheduler_address)
    assert tasks_done(cluster) > before


def test_a_scheduler_without_workers_is_refused():
    with (
        LocalCluster(host="127.0.0.1", n_workers=0, dashboard_address="127.0.0.1:0") as empty,
        pytest.raises(InputError, match="no workers"),
        parallel.scheduler(empty.scheduler_address),
    ):
        pass


def test_an_address_with_no_scheduler_is_one_message(tagged):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        for port in (unanswered.getsockname()[1], "nope"):
            address = f"tcp://127.0.0.1:{port}"
            failed = run("score", "--store", tagged.location, "--scheduler", address, check=False)
            assert failed.stderr.startswith("Error: No Dask scheduler")
            assert len(failed.stderr.splitlines()) == 1
