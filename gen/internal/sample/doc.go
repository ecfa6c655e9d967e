// Package sample is what package gen makes of sample.idl, compiled and tested.
package sample
