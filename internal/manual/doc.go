// Package manual holds only tests. They keep the promise that a program which follows a release's manual still works.
package manual
