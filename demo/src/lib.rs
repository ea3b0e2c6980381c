//! A made-up Downloads folder for trying Dropzone Zero.
