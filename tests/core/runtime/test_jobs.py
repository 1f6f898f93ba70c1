import threading

import pytest

from locuslens.core.runtime import jobs as module
from locuslens.core.runtime.jobs import Cancelled, JobRegistry, Pending, progress


class Held:
    """Work that reports its progress until it is let go."""

    def __init__(self):
        self.begun, self.release, self.threads = threading.Event(), threading.Event(), []

    def __call__(self):
        self.threads.append(threading.current_thread())
        for _ in range(1_000):
            progress("Waiting", 0.5)
            self.begun.set()
            if self.release.wait(0.01):
                return "done"
        raise AssertionError("never let go")


@pytest.fixture
def jobs():
    return JobRegistry()


def test_a_job_reports_progress_and_starts_again_only_once_finished(jobs):
    job = jobs.start("scan", work := Held())
    assert work.begun.wait(10)
    assert (job.doing, job.share, job.is_running, job.failure) == ("Waiting", 0.5, True, None)
    assert jobs.start("scan", work) is job
    work.release.set()
    assert job.outcome.result(10) == "done"
    assert jobs.get("scan") is job
    assert [thread.daemon for thread in work.threads] == [True]
    assert jobs.start("scan", lambda: "again").outcome.result(10) == "again"


def test_an_error_is_a_failure_and_being_cancelled_is_not(jobs):
    broken, stopped, dropped = jobs.start("a", lambda: 1 / 0), jobs.start("b", Held()), jobs.start("c", Held())
    jobs.cancel("b")
    jobs.forget("c")
    errors = [job.outcome.exception(10) for job in (broken, stopped, dropped)]
    assert [type(error) for error in errors] == [ZeroDivisionError, Cancelled, Cancelled]
    assert (broken.failure, stopped.failure) == (errors[0], None)
    assert (jobs.get("b"), jobs.get("c")) == (stopped, None)


def test_slow_live_work_is_pending_then_arrives_and_runs_once(jobs):
    work = Held()
    with pytest.raises(Pending):
        jobs.within(0.01).result("fit", work)
    work.release.set()
    assert [jobs.within(10).result("fit", work) for _ in range(2)] == ["done", "done"]
    assert len(work.threads) == 1


def test_live_work_takes_turns_and_holds_up_no_started_job(jobs):
    first, second, third = works = [Held() for _ in range(3)]
    asked = [jobs.ask(number, work) for number, work in enumerate(works)]
    assert (first.begun.wait(10), second.begun.wait(10), third.begun.wait(0.1)) == (True, True, False)
    assert jobs.start("scan", lambda: "at once").outcome.result(10) == "at once"
    for work in works:
        work.release.set()
    assert [job.outcome.result(10) for job in asked] == ["done"] * 3


def test_only_live_work_is_forgotten_when_nobody_asks(jobs, monkeypatch):
    monkeypatch.setattr(module, "_FORGOTTEN_AFTER", 0.2)
    scan, queued = Held(), Held()
    started = jobs.start("scan", scan)
    live = [jobs.ask("fit", Held()), jobs.ask("other fit", Held()), jobs.ask("queued", queued)]
    jobs.forget("queued")
    assert [type(job.outcome.exception(10)) for job in live] == [Cancelled] * 3
    assert not queued.threads
    assert jobs.within(10).result("fit", lambda: "afresh") == "afresh"
    scan.release.set()
    assert started.outcome.result(10) == "done"


def test_the_oldest_finished_jobs_are_dropped(jobs, monkeypatch):
    monkeypatch.setattr(module, "_MOST_FINISHED", 2)
    running = jobs.start("scan", work := Held())
    for number in range(5):
        jobs.start(number, str).outcome.result(10)
    assert [number for number in range(5) if jobs.get(number)] == [2, 3, 4]
    assert jobs.get("scan") is running
    work.release.set()
