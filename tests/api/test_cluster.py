import os
from pathlib import Path

import pytest

import scenetext
from scenetext.batch import Job, Settings, read_files
from scenetext.core.cluster import Cluster

from pictures import sign

distributed = pytest.importorskip("distributed")


@pytest.fixture
def names(cli):
    for number in range(100, 124):
        sign(str(number)).save(f"{number}.png")
    Path("124.png").write_text("no picture")
    return sorted(map(str, Path().glob("*.png")))


def test_local_workers_give_a_serial_run_s_output(cli, names):
    serial = cli("read", *names, "--format", "jsonl")
    spread = cli("read", *names, "--format", "jsonl", "--workers", 2, "--draw", "drawn")
    assert (spread.status, spread.out) == (serial.status, serial.out)
    assert len(list(Path("drawn").iterdir())) == 24


def test_a_user_s_cluster_survives_a_killed_worker_and_compares_alike(names):
    job = Job(Settings(None, None, None, 0.5, None, "cpu", 1), None, None)
    serial = [records[0].to_dict() for records in read_files(names, job, Cluster(), None)]
    options = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        distributed.LocalCluster(2, threads_per_worker=1, **options) as own,
        Cluster(scheduler=own.scheduler_address) as cluster,
    ):
        victim, spread = own.workers[0].pid, []
        for records in read_files(names, job, cluster, None):
            spread.append(records[0].to_dict())
            if len(spread) == 4:
                os.kill(victim, 9)
        assert spread == serial
        assert own.workers[0].pid != victim

        arguments = {
            "methods": ["psenet", "crnn"],
            "datasets": ["synthetic"],
            "limit": 4,
            "robustness": False,
        }
        here = scenetext.benchmark(**arguments)
        there = scenetext.benchmark(**arguments, scheduler=own.scheduler_address)
    assert [m.score.to_dict() for m in there.measurements] == [
        m.score.to_dict() for m in here.measurements
    ]
