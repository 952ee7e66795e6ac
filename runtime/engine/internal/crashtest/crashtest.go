// Package crashtest kills and pauses real worker processes, and their database, while they run these workflows.
package crashtest

//go:generate go tool jarengen chain.json fanout.json inbox.json ticker.json
//go:generate go tool jarengen -task=StepV1=Item,First,Second,Join forks.yaml
