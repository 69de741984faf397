# Measures one GPU on each of four nodes and checks its health. The results stay on a shared
# volume, where `memstrata fleet /results/*.json` judges them together.
apiVersion: batch/v1
kind: Job
metadata:
  name: memstrata
spec:
  completions: 4
  parallelism: 4
  completionMode: Indexed
  backoffLimitPerIndex: 0 # an unhealthy GPU is not retried, and does not stop the others
  activeDeadlineSeconds: 900
  template:
    metadata:
      labels:
        app: memstrata
    spec:
      restartPolicy: Never
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - labelSelector:
                matchLabels:
                  app: memstrata
              topologyKey: kubernetes.io/hostname
      containers:
        - name: memstrata
          image: memstrata:latest # an image of yours that has memstrata on its PATH
          command: [sh, -ec]
          args:
            - |
              result="/results/$NODE-$JOB_COMPLETION_INDEX.json"
              memstrata run -q --preset quick --label "$NODE" -o "$result"
              memstrata check "$result"
          env:
            - name: NODE # the host name in a result is the pod's, so the file takes the node's
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
          resources:
            limits:
              nvidia.com/gpu: 1
          volumeMounts:
            - name: results
              mountPath: /results
      volumes:
        - name: results
          persistentVolumeClaim:
            claimName: memstrata-results # ReadWriteMany
