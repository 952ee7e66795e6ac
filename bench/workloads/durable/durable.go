// Package durable holds the workflows that loop and wait.
package durable

// Stored as an earlier revision of the chain, waiting runs share its part of each index.
//go:generate go tool jarengen -id=chain rounds.json
//go:generate go tool jarengen spin.json
//go:generate go tool jarengen -task=EchoV1=Echo each.json
//go:generate go tool jarengen -task=EchoV1=Ask asking.json
