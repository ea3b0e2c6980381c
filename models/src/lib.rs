//! Pinned, verified model downloads for Dropzone Zero.
