/** litellm's prefixes for providers that speak OpenAI's protocol. `qwen/` and `google/` are none: they stay. */
const LITELLM_PREFIX =
  /^(openai|custom_openai|openai_like|litellm_proxy|openrouter|dashscope|moonshot|volcengine|zai|gemini|anthropic|azure|ollama|ollama_chat|hosted_vllm|lm_studio|together_ai|fireworks_ai|deepinfra|groq|mistral|xai|nvidia_nim)\/(?=.)/;

/** The name to send, for a name that may be written for litellm, as the vendor's users have it. */
export function wireName(model: string, endpoint: URL): string {
  const name = model.trim();
  const stripped = name.replace(LITELLM_PREFIX, "");
  // OpenRouter's own names all have a slash, as in openai/gpt-4o.
  return /(^|\.)openrouter\.ai$/.test(endpoint.hostname) && !stripped.includes("/") ? name : stripped;
}
