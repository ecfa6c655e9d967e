// Command cdrvet checks cdr struct tags, and the types that calls give to package cdr.
//
//	go vet -vettool=$(which cdrvet) ./...
//	cdrvet -fix ./...
package main

import (
	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/cdr/cdr/vet"
)

func main() { singlechecker.Main(vet.Analyzer) }
