//! The catalogue, keyword index and vector search of Dropzone Zero.
