// Package interop holds the tests that run against real peers: Cyclone DDS,
// Fast-CDR, a C compiler and Python. A test skips when its peer is not installed,
// and fails instead when the environment variable CI is set.
package interop
