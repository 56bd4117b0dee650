"""Real workers outside the window, and workers whose process the test plays itself."""

import os
import time
from collections import deque
from functools import partial
from queue import SimpleQueue

from marshal_core.assistant.tasks import NO_TASK, Service, TaskEnd, run_each
from marshal_core.assistant.worker import Worker


def obey(task):
    match task.request:
        case "wait" | "hang":
            task.send(task.request)
            while task.request == "hang" or not task.cancelled:
                time.sleep(0.01)
            task.send("late")
        case "count":
            for done in range(10_000):
                task.report(done)
        case "fail":
            raise ValueError("no luck")
        case "die":
            os._exit(1)
    return task.request


TOY = Service("toy", "The toy", 0, partial(run_each, obey))


class Mailbox:
    """Give `post` to a worker, and `put` as its callbacks. `get` runs them until there is a reply."""

    def __init__(self):
        self._calls, self._replies = SimpleQueue(), deque()
        self.post, self.put = self._calls.put, self._replies.append

    def get(self, timeout=180):
        while not self._replies:
            self._calls.get(timeout=timeout)()
        return self._replies.popleft()

    def empty(self):
        while not self._calls.empty():
            self._calls.get()()
        return not self._replies


class ScriptedWorker(Worker):
    """It starts no process. `reply` and `end` speak of the latest task, unless they are given a number."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.requests, self.stops, self.number = [], 0, NO_TASK

    @property
    def closed(self):
        return self._closed

    def _send(self, number, request):
        if request is None:
            self.stops += 1
        else:
            self.number = number or self.number
            self.requests.append(request)
            self.answer(number, request)

    def answer(self, number, request):
        pass

    def reply(self, result, number=None):
        self._post(partial(self._hear, self.number if number is None else number, result))

    def end(self, result=None, trouble=""):
        self.reply(TaskEnd(result, trouble))
