"""An OpenAI-compatible endpoint whose answers a test decides. A (name, args) answer is a tool call."""

import json
import threading

from support.loopback import HANG_UP, Loopback, Reply


class MockModel(Loopback):
    def __init__(self, listener=None):
        routes = {"/v1/chat/completions": self._complete, "/v1/models": {"data": [{"id": "mock"}]}}
        super().__init__(routes, listener)
        self.answer = lambda prompt: f"echo {prompt}"
        self.prompts = []
        self.brain = {"kind": "openai", "url": f"{self.url}/v1", "model": "mock"}

    def script(self, *answers):
        remaining = list(answers)
        self.answer = lambda prompt: remaining.pop(0)

    def stall(self, prompt=None):
        self.closed.wait(120)
        return HANG_UP

    def stall_on_call(self, number, reply="r{}"):
        """Other calls get `reply` with their number. The event is set when that call arrives."""
        stalled = threading.Event()

        def answer(prompt):
            if len(self.prompts) == number:
                stalled.set()
                return self.stall()
            return reply.format(len(self.prompts))

        self.answer = answer
        return stalled

    def _complete(self, seen):
        prompt = seen.json["messages"][-1]["content"]
        self.prompts.append(prompt)
        answer = self.answer(prompt)
        if isinstance(answer, Reply) or answer is HANG_UP:
            return answer
        message = {"content": answer}
        if isinstance(answer, tuple):
            message = {"tool_calls": [{"function": {"name": answer[0], "arguments": json.dumps(answer[1])}}]}
        choice = {"message": {"role": "assistant", **message}, "finish_reason": "stop"}
        # A count that is too low for the whole conversation would pause the run.
        read = sum(len(message.get("content") or "") for message in seen.json["messages"])
        return {
            "choices": [choice],
            "usage": {"prompt_tokens": read, "completion_tokens": len(answer)},
        }
