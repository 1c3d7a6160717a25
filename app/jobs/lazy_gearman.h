// The functions of libgearman that the program calls.
#pragma once

#include <libgearman/gearman.h>

#include "io/lazy_library.h"

extern LazyLibrary libgearman;

#define gearman_client_add_options LAZY(libgearman, gearman_client_add_options)
#define gearman_client_add_server LAZY(libgearman, gearman_client_add_server)
#define gearman_client_add_task LAZY(libgearman, gearman_client_add_task)
#define gearman_client_create LAZY(libgearman, gearman_client_create)
#define gearman_client_echo LAZY(libgearman, gearman_client_echo)
#define gearman_client_free LAZY(libgearman, gearman_client_free)
#define gearman_client_run_tasks LAZY(libgearman, gearman_client_run_tasks)
#define gearman_client_set_complete_fn LAZY(libgearman, gearman_client_set_complete_fn)
#define gearman_client_set_fail_fn LAZY(libgearman, gearman_client_set_fail_fn)
#define gearman_client_set_status_fn LAZY(libgearman, gearman_client_set_status_fn)
#define gearman_client_set_task_context_free_fn                                                    \
    LAZY(libgearman, gearman_client_set_task_context_free_fn)
#define gearman_client_set_timeout LAZY(libgearman, gearman_client_set_timeout)
#define gearman_client_wait LAZY(libgearman, gearman_client_wait)
#define gearman_job_send_status LAZY(libgearman, gearman_job_send_status)
#define gearman_job_workload LAZY(libgearman, gearman_job_workload)
#define gearman_job_workload_size LAZY(libgearman, gearman_job_workload_size)
#define gearman_strerror LAZY(libgearman, gearman_strerror)
#define gearman_task_context LAZY(libgearman, gearman_task_context)
#define gearman_task_data LAZY(libgearman, gearman_task_data)
#define gearman_task_data_size LAZY(libgearman, gearman_task_data_size)
#define gearman_task_return LAZY(libgearman, gearman_task_return)
#define gearman_worker_add_function LAZY(libgearman, gearman_worker_add_function)
#define gearman_worker_add_options LAZY(libgearman, gearman_worker_add_options)
#define gearman_worker_add_server LAZY(libgearman, gearman_worker_add_server)
#define gearman_worker_create LAZY(libgearman, gearman_worker_create)
#define gearman_worker_echo LAZY(libgearman, gearman_worker_echo)
#define gearman_worker_free LAZY(libgearman, gearman_worker_free)
#define gearman_worker_set_timeout LAZY(libgearman, gearman_worker_set_timeout)
#define gearman_worker_wait LAZY(libgearman, gearman_worker_wait)
#define gearman_worker_work LAZY(libgearman, gearman_worker_work)
