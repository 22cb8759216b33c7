// Package forgetests has only tests. They run the built programs, the action and the component as a pipeline would,
// against Gitea, act and gitlab-ci-local, and against a stand-in forge for what those cannot show.
package forgetests
