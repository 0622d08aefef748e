"""Ollama's routes, as its source has them. A word is a token, and the reply is the first word that it saw."""

from support.loopback import Loopback, Reply


class MockOllama(Loopback):
    def __init__(self, listener=None, version="0.24.0", trained=32_768):
        routes = {
            "/api/version": {"version": version},
            "/api/ps": lambda seen: {
                "models": [{"name": "mock:latest", "context_length": each} for each in self.loads[-1:]]
            },
            "/api/show": {"model_info": {"general.architecture": "llama", "llama.context_length": trained}},
            "/api/chat": self._chat,
            "/v1/chat/completions": self._compatible,
        }
        super().__init__(routes, listener)
        self.brain = {"kind": "openai", "url": f"{self.url}/v1", "model": "mock"}
        self.default, self.trained, self.obeys = 4096, trained, version != "0.12.5"
        self.loads = []  # each context that the model was loaded with
        self.reply_tokens = 1
        self.extras = []  # further fields of its next messages

    @property
    def chats(self):
        return [seen for seen in self.requests if "chat" in seen.path]

    def _compatible(self, seen):
        reply = self._answer({"messages": seen.json["messages"]})
        return {
            "choices": [{"message": reply["message"], "finish_reason": reply["done_reason"]}],
            "usage": {"prompt_tokens": reply["prompt_eval_count"], "completion_tokens": reply["eval_count"]},
            "system_fingerprint": "fp_ollama",
        }

    def _chat(self, seen):
        return self._answer(seen.json)

    def _answer(self, body):
        options = body.get("options", {})
        context = min(options.get("num_ctx", self.default), self.trained)
        self.loads += [context] if self.loads[-1:] != [context] else []
        truncates, shifts = (body.get(name, True) or not self.obeys for name in ("truncate", "shift"))
        messages = [message["content"].split() for message in body["messages"]]
        while truncates and len(messages) > 1 and sum(map(len, messages)) > context:
            del messages[0]
        words = [word for message in messages for word in message]
        if len(words) > context and not truncates:
            return Reply({"error": "the input length exceeds the context length"}, 400)
        words = words[-context:]
        written = min(self.reply_tokens, options.get("num_predict", self.reply_tokens))
        written = written if shifts else min(written, context - len(words))
        return {
            "message": {
                "role": "assistant",
                "content": words[0],
                **(self.extras.pop(0) if self.extras else {}),
            },
            "done": True,
            "done_reason": "stop" if written == self.reply_tokens else "length",
            "prompt_eval_count": len(words),
            "eval_count": written,
        }
