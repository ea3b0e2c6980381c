//! Says what a file is, for Dropzone Zero.
