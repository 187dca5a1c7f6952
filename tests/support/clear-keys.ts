// No test may reach a hosted model or a real workspace through the developer's environment.
for (const name of Object.keys(process.env)) {
  if (/^(OPENAI|ANTHROPIC)_/.test(name) || name === 'BREAKPOINT_WORKSPACE') delete process.env[name];
}
