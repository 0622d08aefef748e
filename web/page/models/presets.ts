import type { Endpoint } from "../../wearer";

export interface Preset extends Pick<Endpoint, "kind" | "url"> {
  label: string;
  group: "On this computer" | "Hosted" | "Other";
  hint?: string;
}

const local = (label: string, url: string, hint?: string): Preset => ({
  label,
  url,
  hint,
  kind: "openai",
  group: "On this computer",
});
const hosted = (label: string, kind: Preset["kind"], url: string, hint?: string): Preset => ({
  label,
  url,
  hint,
  kind,
  group: "Hosted",
});

export const PRESETS: Record<string, Preset> = {
  ollama: local("Ollama", "http://localhost:11434/v1"),
  lmstudio: local("LM Studio", "http://localhost:1234/v1", "Switch on “Enable CORS” in its server settings."),
  llamacpp: local("llama.cpp", "http://127.0.0.1:9931/v1", "Older builds listen on port 8080."),
  vllm: local("vLLM", "http://localhost:8000/v1"),
  openai: hosted("OpenAI", "responses", "https://api.openai.com/v1"),
  anthropic: hosted("Anthropic", "anthropic", "https://api.anthropic.com/v1"),
  gemini: hosted("Gemini", "gemini", "https://generativelanguage.googleapis.com/v1beta"),
  openrouter: hosted("OpenRouter", "openai", "https://openrouter.ai/api/v1"),
  azure: hosted(
    "Azure",
    "responses",
    "",
    "Paste your resource's endpoint. The model is your deployment's name. Choose Anthropic Messages for Claude, and Chat Completions for a model that lacks Responses.",
  ),
  custom: { label: "Custom endpoint", kind: "openai", url: "", group: "Other" },
};

export const DIALECTS: Record<Preset["kind"], string> = {
  openai: "OpenAI Chat Completions",
  responses: "OpenAI Responses",
  anthropic: "Anthropic Messages",
  gemini: "Gemini",
};
