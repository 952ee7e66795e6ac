module github.com/jarengen/jarengen/bench

go 1.26.0

replace github.com/jarengen/jarengen => ../

tool github.com/jarengen/jarengen/cmd/jarengen

require (
	github.com/heimdalr/dag v1.5.1
	github.com/jarengen/jarengen v0.0.0
	github.com/looplab/fsm v1.0.3
	github.com/qmuntal/stateless v1.7.2
	github.com/stretchr/testify v1.12.1
	golang.org/x/sync v0.25.0
	golang.org/x/tools v0.54.0
)

require (
	github.com/aymanbagabas/go-udiff v0.4.2 // indirect
	github.com/dave/jennifer v1.7.1 // indirect
	github.com/emirpasic/gods v1.18.1 // indirect
	github.com/google/uuid v1.3.0 // indirect
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.3 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/text v0.14.0 // indirect
)
