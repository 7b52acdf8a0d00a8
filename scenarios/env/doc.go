// Package env lets an agent step a scenario that has an agents.external block.
//
// A [Session] runs one episode at a time. An agent in Go calls [Session.Reset] and
// [Session.Step]. For an agent in another process, [Session.Serve] offers the same calls as
// JSON Lines; docs/external-agents.md specifies that protocol.
//
// Each action becomes a set event, so a saved episode is an ordinary run directory, which
// replays without the agent.
package env
