#!/bin/sh
# Runs mini-swe-agent on one problem, as a `command:` agent.
# The arguments of this script are passed on to `mini`. For example: --model openai/MODEL

# Skip the questions that mini asks on its first run, and do not fail if the model has no known price.
export MSWEA_CONFIGURED=1 MSWEA_SILENT_STARTUP=1 MSWEA_COST_TRACKING=ignore_errors
# LiteLLM would otherwise try to download these files, and the sandbox lets it reach only the model.
export LITELLM_LOCAL_MODEL_COST_MAP=true LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS=true LITELLM_LOCAL_BLOG_POSTS=true
export LITELLM_LOCAL_AUTOROUTER_PRESETS=true LITELLM_LOCAL_POLICY_TEMPLATES=true

trace="$HOME/trace.json"
# mini fails when its model's provider fails. We then exit with code 75, which marks the attempt as an error.
# The next `eval` makes the attempt again, instead of grading unfinished work.
mini --agent-class default --task "$(cat "$BREAKPOINT_TASK")" --output "$trace" "$@" || status=75

# Print the conversation, which becomes the attempt's transcript. Write the tokens and the cost to $BREAKPOINT_USAGE.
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
    # mini reports a cost of 0 when it does not know the price. We store that as an unknown cost.
    "cost": trace["info"]["model_stats"]["instance_cost"] or None,
}
json.dump(usage, open(sys.argv[2], "w"))
END
exit "${status:-0}"
