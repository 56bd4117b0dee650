"""The part of the analyser that keeps the slips current, on a thread of its own."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from itertools import chain

from marshal_core.assistant.logs import log_failure
from marshal_core.assistant.messages import Progress, Trouble
from marshal_core.authoring.slips.finder import SlipFinder
from marshal_core.model.findings import Finding
from marshal_core.model.ontology import Ontology

# So many edited procedures are judged at once. The others wait until edits pause.
MOST_AT_ONCE = 12
QUIET_SECONDS, IDLE_SECONDS = 0.3, 2
# If reading takes longer, the slips that need no reading are shown meanwhile.
FIRST_LOOK_SECONDS = 0.7
_READ_AT_ONCE = 3


class SlipWatcher:
    """Call its methods with `lock` held. It holds that itself when it calls `publish` and `report`."""

    def __init__(
        self,
        lock: threading.Condition,
        publish: Callable[[], None],
        report: Callable[[Progress | Trouble], None],
    ) -> None:
        self._lock, self._publish, self._report = lock, publish, report
        self._ontology = Ontology()
        self._slips: dict[str, list[Finding]] = {}
        self._copies: list[Finding] = []
        self._turn = self._turn_done = 0
        self._paused = self._closed = False
        self._finder = SlipFinder()  # the thread's own
        self._thread = threading.Thread(target=self._work, name="slips", daemon=True)
        self._thread.start()

    @property
    def is_current(self) -> bool:
        return self._turn == self._turn_done

    def findings(self) -> list[Finding]:
        """Those of an edited procedure stand for the moment that it takes to renew them."""
        known = self._ontology.procedures
        found = chain(*self._slips.values(), self._copies)
        return [finding for finding in found if all(name in known for _, name in finding.subjects)]

    def follow(self, ontology: Ontology) -> None:
        """Hear that the ontology is another, or has been edited."""
        if ontology is not self._ontology or not ontology.procedures:
            self._slips, self._copies = {}, []
        self._ontology, self._turn = ontology, self._turn + 1
        if not ontology.procedures:
            self._turn_done = self._turn

    def pause(self, paused: bool) -> None:
        self._paused = paused

    def close(self) -> None:
        self._closed = True

    def join(self) -> None:
        """Wait for the thread to end, without the lock."""
        self._thread.join()

    def _work(self) -> None:
        while True:
            with self._lock:
                self._lock.wait_for(lambda: self._closed or not (self._paused or self.is_current))
                if self._closed:
                    return
                turn, snapshot = self._turn, self._ontology.copy()
            try:
                for _ in self._renewal(snapshot, turn):
                    if self._is_past(turn):
                        break
            except Exception as error:
                with self._lock:
                    self._finder, self._turn_done = SlipFinder(), turn
                    self._report(Trouble(log_failure("The search for slips", error)))
                    self._publish()

    def _renewal(self, snapshot: Ontology, turn: int) -> Iterator[None]:
        """It yields wherever it may be broken off."""
        finder = self._finder
        edited = finder.index.update(snapshot)
        if self._slips and len(edited) <= MOST_AT_ONCE:
            finder.read(edited)
            found = {name: finder.slips(name) for name in edited}
            with self._lock:
                if any(self._slips.get(name, []) != slips for name, slips in found.items()):
                    self._slips |= found
                    self._publish()
                self._lock.wait_for(lambda: self._is_past(turn), QUIET_SECONDS)
            yield
        unread, first_look = finder.index.unread(), time.monotonic() + FIRST_LOOK_SECONDS
        for start in range(0, len(unread), _READ_AT_ONCE):
            finder.read(unread[start : start + _READ_AT_ONCE])
            with self._lock:
                self._report(Progress("Looking for slips", start / len(unread)))
            yield
            if not self._slips and time.monotonic() > first_look:
                yield from self._judge_all(None)
        yield from self._judge_all(turn)
        with self._lock:
            self._lock.wait_for(lambda: self._is_past(turn), IDLE_SECONDS)
        yield
        finder.warm()

    def _judge_all(self, last_of: int | None) -> Iterator[None]:
        """`last_of` is the turn that this ends, if it ends one."""
        slips = {}
        for name in self._finder.index.texts:
            slips[name] = self._finder.slips(name)
            yield
        copies = self._finder.copies(chain(*slips.values()))
        yield
        with self._lock:
            self._slips, self._copies = slips, copies
            if last_of == self._turn:
                self._turn_done = self._turn
                self._report(Progress(""))
            self._publish()

    def _is_past(self, turn: int) -> bool:
        return self._turn != turn or self._paused or self._closed
