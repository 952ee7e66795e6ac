// Package differential tests compiled JSONata against npm's jsonata, on expressions drawn from a grammar:
//
//	go test ./differential -v -seed 7 -expressions 5000
package differential
