#!/bin/sh
# Runs mini-swe-agent on one problem, as a `command:` agent. Its arguments go to `mini`, such as: --model openai/MODEL
# No first-run questions, and no error for a model that has no price.
export MSWEA_CONFIGURED=1 MSWEA_SILENT_STARTUP=1 MSWEA_COST_TRACKING=ignore_errors
# LiteLLM would otherwise fetch these.
export LITELLM_LOCAL_MODEL_COST_MAP=true LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS=true LITELLM_LOCAL_BLOG_POSTS=true
export LITELLM_LOCAL_AUTOROUTER_PRESETS=true LITELLM_LOCAL_POLICY_TEMPLATES=true

trace="$HOME/trace.json"
# It fails where its model does. Code 75 has the attempt made again, and not graded half done.
mini --agent-class default --task "$(cat "$BREAKPOINT_TASK")" --output "$trace" "$@" || status=75

# Its conversation becomes the transcript, and its tokens and cost the attempt's.
python -I - "$trace" "$BREAKPOINT_USAGE" <<'END'
import json, sys

trace = json.load(open(sys.argv[1]))
used = []
for message in trace["messages"]:
    print(f"--- {message['role']}\n{message.get('content') or ''}")
    for call in message.get("tool_calls") or []:
        print(call["function"]["arguments"])
    response = message.get("extra", {}).get("response")
    if isinstance(response, dict) and response.get("usage"):
        used.append(response["usage"])
usage = {
    "input_tokens": sum(reply["prompt_tokens"] for reply in used),
    "output_tokens": sum(reply["completion_tokens"] for reply in used),
    # It gives 0 where it knows no price.
    "cost": trace["info"]["model_stats"]["instance_cost"] or None,
}
json.dump(usage, open(sys.argv[2], "w"))
END
exit "${status:-0}"
