//! Local models for Dropzone Zero: EmbeddingGemma 2, OCR and the Ollama client.
