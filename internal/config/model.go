package config

// Model is an OpenAI-compatible endpoint that writes prose for the generators.
type Model struct {
	Endpoint string `yaml:"endpoint" doc:"The base URL, such as http://localhost:8000/v1. It is used only with --send, only if it is on this machine, and without a key."`
	Name     string `yaml:"name" doc:"The model's name."`
}
