module github.com/cdr/cdr/bench

go 1.26.0

require (
	github.com/google/go-cmp v0.7.0
	github.com/cdr/cdr v0.0.0
	google.golang.org/protobuf v1.36.12
)

require (
	github.com/google/flatbuffers v25.12.19+incompatible // indirect
	github.com/modern-go/reflect2 v1.0.3-0.20250322232337-35a7c28c31ee // indirect
	golang.org/x/exp v0.0.0-20261121134650-e1094eeca1b5 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace github.com/cdr/cdr => ../
