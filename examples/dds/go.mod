module github.com/cdr/cdr/examples/dds

go 1.27.0

require (
	github.com/google/go-cmp v0.7.0
	github.com/cdr/cdr v0.0.0
)

require (
	github.com/modern-go/reflect2 v1.0.3-0.20250322232337-35a7c28c31ee // indirect
	golang.org/x/exp v0.0.0-20261211212107-2c960c75c82f // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace github.com/cdr/cdr => ../..
