// No test may reach a hosted model, a real workspace or a user's prices through the developer's environment.
for (const name of Object.keys(process.env)) {
  if (/^(OPENAI|ANTHROPIC)_|^BREAKPOINT_(WORKSPACE|PRICES)$/.test(name)) delete process.env[name];
}
