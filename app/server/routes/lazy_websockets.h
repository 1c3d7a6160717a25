// The functions of libwebsockets that the program calls.
#pragma once

#include <libwebsockets.h>

#include "io/lazy_library.h"

extern LazyLibrary libwebsockets;

#define lws_add_http_common_headers LAZY(libwebsockets, lws_add_http_common_headers)
#define lws_add_http_header_by_name LAZY(libwebsockets, lws_add_http_header_by_name)
#define lws_adopt_descriptor_vhost LAZY(libwebsockets, lws_adopt_descriptor_vhost)
#define lws_adopt_socket_vhost LAZY(libwebsockets, lws_adopt_socket_vhost)
#define lws_callback_on_writable LAZY(libwebsockets, lws_callback_on_writable)
#define lws_close_reason LAZY(libwebsockets, lws_close_reason)
#define lws_context_destroy LAZY(libwebsockets, lws_context_destroy)
#define lws_context_user LAZY(libwebsockets, lws_context_user)
#define lws_create_context LAZY(libwebsockets, lws_create_context)
#define lws_create_vhost LAZY(libwebsockets, lws_create_vhost)
#define lws_finalize_write_http_header LAZY(libwebsockets, lws_finalize_write_http_header)
#define lws_get_context LAZY(libwebsockets, lws_get_context)
#define lws_get_peer_simple LAZY(libwebsockets, lws_get_peer_simple)
#define lws_get_socket_fd LAZY(libwebsockets, lws_get_socket_fd)
#define lws_get_vhost LAZY(libwebsockets, lws_get_vhost)
#define lws_hdr_copy LAZY(libwebsockets, lws_hdr_copy)
#define lws_hdr_copy_fragment LAZY(libwebsockets, lws_hdr_copy_fragment)
#define lws_hdr_total_length LAZY(libwebsockets, lws_hdr_total_length)
#define lws_http_transaction_completed LAZY(libwebsockets, lws_http_transaction_completed)
#define lws_is_final_fragment LAZY(libwebsockets, lws_is_final_fragment)
#define lws_remaining_packet_payload LAZY(libwebsockets, lws_remaining_packet_payload)
#define lws_return_http_status LAZY(libwebsockets, lws_return_http_status)
#define lws_rx_flow_control LAZY(libwebsockets, lws_rx_flow_control)
#define lws_send_pipe_choked LAZY(libwebsockets, lws_send_pipe_choked)
#define lws_set_log_level LAZY(libwebsockets, lws_set_log_level)
#define lws_set_timeout LAZY(libwebsockets, lws_set_timeout)
#define lws_set_timer_usecs LAZY(libwebsockets, lws_set_timer_usecs)
#define lws_write LAZY(libwebsockets, lws_write)
