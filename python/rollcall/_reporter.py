from __future__ import annotations

import os
import sys
import time
from collections.abc import Mapping
from functools import partial
from typing import Callable, Literal

from . import _shutdown
from ._exit_status import crash_fields, uncaught
from ._log import quietly, warn
from ._operation import Operation
from ._sender import Flush, Sender
from ._tasks import Task, Work
from ._wire import Fields

FLUSH_S = 5
# How long an exception that was under way at `stop` has to end the program.
UNWIND_S = 60


class Reporter:
    """One agent's link to Rollcall, made by `start`. No method raises, and only `flush` and `stop` wait."""

    def __init__(self, defaults: Fields, signal_defaults: Fields, new_sender: Callable[[], Sender] | None) -> None:
        self._defaults = defaults
        self._signal_defaults = signal_defaults
        # None if the options are unusable, or once it has ended.
        self._new_sender = new_sender
        self._pid = os.getpid()
        # By process: a forked child has none of its parent's threads, and must leave its events and work alone.
        self._senders: dict[int, Sender] = {}
        self._works: dict[int, Work] = {}
        self._connection: Fields = {"ok": True}
        # Set while it has stopped, and only waits to learn whether the program crashes.
        self._unwind_by: float | None = None

    def heartbeat(
        self, *, ok: bool = True, reason: str | None = None, http_status: int | None = None, **fields: object
    ) -> None:
        """Says whether the workspace accepted the agent's own heartbeat. Later heartbeats repeat the answer."""
        with quietly():
            self._connection = {"ok": bool(ok), "reason": reason, "http_status": http_status}
            self._send_heartbeat(fields)
            if sender := self._sender():
                sender.postpone_beat()

    def reconnect(
        self,
        outcome: Literal["success", "failed", "gave_up"],
        *,
        reason: str | None = None,
        http_status: int | None = None,
        **fields: object,
    ) -> None:
        """Reports one attempt to join the workspace. After a failure, heartbeats are failed ones until a success."""
        with quietly():
            cause: Fields = {"reason": reason, "http_status": http_status}
            self._connection = {"ok": True} if outcome == "success" else {"ok": False, **cause}
            self._send("reconnect", {**self._signal_defaults, "outcome": outcome, **cause, **fields})

    def operation(
        self, operation: str, *, mutating: bool | None = None, operation_id: str | None = None, **fields: object
    ) -> Operation:
        """Times and reports a `with` block. Give each attempt at one operation the same `operation_id`."""
        send = partial(self._send, "workspace_operation")
        return Operation(self._work(), send, operation_id, {"operation": operation, "mutating": mutating, **fields})

    def task(self) -> Task:
        """Marks a `with` block as work in hand."""
        if os.getpid() != self._pid:
            warn("A forked process sends no heartbeats, so its tasks are not watched. Call start() after the fork.")
        return Task(self._work())

    def progress(self) -> None:
        """Says that the tasks around this call have moved on. Outside any task, it speaks for all of them."""
        self._work().progress()

    def flush(self, timeout_s: float = FLUSH_S) -> bool:
        """Sends what is buffered. Returns whether Rollcall has answered for all of it."""
        with quietly():
            sender = self._sender()
            return sender is not None and sender.flush(timeout_s).wait()
        return False

    def stop(self, exit_code: int = 0) -> None:
        """Sends a stop, or a crash if `exit_code` is a failure, and ends the reporter. It waits at most 5 s."""
        crash = crash_fields(SystemExit(exit_code))
        if crash or not crash_fields(sys.exc_info()[1]) or os.getpid() != self._pid:
            _shutdown.end([self], crash)
            return
        # In a `finally` or an `except`, nothing shows yet whether the exception will be caught.
        with quietly():
            self._abandon_operations()
            if flush := self._announce_stop(FLUSH_S):
                self._unwind_by = time.monotonic() + UNWIND_S
                flush.wait()

    def _begin(self) -> None:
        self._work().watch_running_loop()
        self._send_heartbeat({})
        _shutdown.watch(self)

    def _work(self) -> Work:
        return self._works.setdefault(os.getpid(), Work())

    def _sender(self) -> Sender | None:
        pid, new_sender = os.getpid(), self._new_sender
        if not new_sender or self._unwind_by:
            return None
        if pid not in self._senders:
            sender = new_sender()
            if self._senders.setdefault(pid, sender) is sender:
                sender.start(self._beat if pid == self._pid else None)
        return self._senders[pid]

    def _send(self, name: str, fields: Fields) -> None:
        if sender := self._sender():
            event = {**self._defaults, **fields, "event": name}
            shared, own = self._defaults.get("labels"), fields.get("labels")
            if isinstance(shared, Mapping) and isinstance(own, Mapping):
                event["labels"] = {**shared, **own}
            sender.send(event)

    def _send_heartbeat(self, fields: Fields) -> None:
        if sender := self._sender():
            own = {"no_progress_ms": self._work().no_progress_ms(), "events_dropped": sender.dropped or None}
            self._send("heartbeat", {**self._signal_defaults, **self._connection, **own, **fields})

    def _beat(self) -> None:
        # Other threads can keep a process alive, and its exit handlers waiting, long after the main one has crashed.
        if crash := crash_fields(uncaught()):
            self._end(crash)
        elif self._unwind_by and time.monotonic() > self._unwind_by:
            self._end(None)
        else:
            self._send_heartbeat({})

    def _announce_stop(self, timeout_s: float) -> Flush | None:
        sender = self._sender() if os.getpid() == self._pid else None
        if not sender:
            return None
        sender.postpone_beat()
        self._send_heartbeat({"stopping": True, **crash_fields(uncaught())})
        return sender.flush(timeout_s)

    def _abandon_operations(self) -> None:
        for task in self._work().tasks.copy():
            if isinstance(task, Operation):
                task._abandon()

    def _end(self, last: Fields | None) -> None:
        """Sends the last heartbeat, unless `last` is None or this is a forked child. It does not wait."""
        if not _shutdown.reporters.pop(self, None):
            return
        self._abandon_operations()
        if self._unwind_by:
            last = last if last and time.monotonic() <= self._unwind_by else None
            self._unwind_by = None
        if last is not None and os.getpid() == self._pid:
            self._send_heartbeat({"stopping": True, "reason": None, "http_status": None, **last})
        self._new_sender = None
        if sender := self._senders.get(os.getpid()):
            _shutdown.last_flushes.append(sender.flush(FLUSH_S, close=True))
