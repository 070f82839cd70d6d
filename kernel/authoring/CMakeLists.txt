add_library(throng_authoring INTERFACE)
add_library(throng::authoring ALIAS throng_authoring)
