// Package archive tests that every format of the stores' databases can still be opened and finished.
//
// Neither a document nor a file in testdata may ever change: the stored runs belong to those exact documents.
// For a new format, add its databases with `go test -run TestWrite -write format2`.
package archive

//go:generate go tool jarengen parcel.json
//go:generate go tool jarengen round.yaml
