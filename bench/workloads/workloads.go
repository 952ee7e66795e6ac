// Package workloads holds the documents that are measured, generated with dynamic values.
package workloads

//go:generate go run ./write
//go:generate go tool jarengen ring.json player.json guarded.json fanout.json layered.json chain.json
//go:generate go tool jarengen -name=ChainASL -task=EchoV1=step0,step1,step2,step3,step4,step5,step6,step7,step8,step9 chain-asl.json
