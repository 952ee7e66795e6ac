// Package aslhash is States.Hash, apart from package aslfunc so that only its users link the algorithms.
package aslhash

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"

	"github.com/jarengen/jarengen/runtime/query/aslfunc"
	"github.com/jarengen/jarengen/runtime/value"
)

var algorithms = map[string]func() hash.Hash{
	"MD5": md5.New, "SHA-1": sha1.New, "SHA-256": sha256.New, "SHA-384": sha512.New384, "SHA-512": sha512.New,
}

// Hash returns the digest of a string's UTF-8, in lower-case hex.
func Hash(v, algorithm value.Value) (string, error) {
	args := aslfunc.Arguments{Of: "Hash"}
	text := args.ShortText(1, v)
	name, _ := algorithm.Text()
	start, known := algorithms[name]
	if args.Want(known, 2, "MD5, SHA-1, SHA-256, SHA-384 or SHA-512", algorithm); args.Err != nil {
		return "", args.Err
	}
	digest := start()
	digest.Write([]byte(text))
	return hex.EncodeToString(digest.Sum(nil)), nil
}
